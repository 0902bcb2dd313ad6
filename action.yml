name: pelorus
description: Checks that pages load and work, in a real browser, and logs in on the way.

inputs:
  urls:
    description: The pages to probe, one a line. With neither these nor `arguments`, pelorus is only put on the path.
    default: ""
  crawl:
    description: Also probe the pages of the same origin that those link to.
    default: "false"
  arguments:
    description: More arguments for `pelorus navigate`. Quotes group words, and nothing is expanded.
    default: ""
  archives:
    description: A folder that holds a release's archives and SHA256SUMS, to install from.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      name: Identify this version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* crates prompts skills -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.archives == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/pelorus/bin
        key: pelorus-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Install pelorus
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/install"'
      env:
        ARCHIVES: ${{ inputs.archives }}
        FOLDER: ${{ runner.temp }}/pelorus
        GH_TOKEN: ${{ github.token }}
        REF: ${{ github.action_ref }}
        REPOSITORY: ${{ github.action_repository }}
    # At once, since a cache that is saved at the job's end is not saved if a probe fails.
    - if: inputs.archives == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/pelorus/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Put pelorus on the path
      shell: bash
      run: echo "$RUNNER_TEMP/pelorus/bin" >>"$GITHUB_PATH"
    - name: Find or fetch a browser
      shell: bash
      run: pelorus doctor || pelorus install
    - name: Probe
      if: inputs.urls != '' || inputs.arguments != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/probe"'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        CRAWL: ${{ inputs.crawl }}
        URLS: ${{ inputs.urls }}
