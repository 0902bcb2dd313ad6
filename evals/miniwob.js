/** Runs at the end of a MiniWoB++ page. It starts the episode of the `seed` in the query, and reports its reward. */
addEventListener("load", () => {
  const { endEpisode } = core;
  core.endEpisode = (...outcome) => {
    report(`reward ${outcome[0]}`);
    endEpisode(...outcome);
  };
  // The usual ten seconds would measure the planner's speed, which is reported apart.
  core.EPISODE_MAX_TIME = 3_600_000;
  Math.seedrandom(Number(new URLSearchParams(location.search).get("seed")));
  core.hideDisplay();
  core.startEpisodeReal();
  const instruction = core.getUtterance();
  report(`instruction ${typeof instruction === "string" ? instruction : instruction.utterance}`);
});
