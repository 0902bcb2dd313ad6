/** Adds an event to the log of the site that serves the page. */
declare function report(text: string): void;

/** What is used here of the `core.js` of MiniWoB++. */
declare const core: {
  EPISODE_MAX_TIME: number;
  endEpisode(reward: number, timeProportional?: boolean, reason?: string): void;
  getUtterance(): string | { utterance: string };
  hideDisplay(): void;
  startEpisodeReal(): void;
};

interface Math {
  seedrandom(seed: number): void;
}
