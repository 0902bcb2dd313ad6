# Logs in once, then probes pages.txt on four machines.
# Replace OWNER with the account that has the pelorus repository. Set the variable BASE_URL, and the three secrets below.
name: Probe
on: [push]
permissions:
  contents: read
env:
  PELORUS_BASE_URL: ${{ vars.BASE_URL }}

jobs:
  log-in:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/pelorus@main
        with:
          urls: /dashboard
          arguments: --session session.json --wait-up 120
        env:
          PELORUS_USERNAME: ${{ secrets.PROBE_USERNAME }}
          PELORUS_PASSWORD: ${{ secrets.PROBE_PASSWORD }}
      - name: Encrypt the session, since artifacts are not secret
        run: |
          : "${KEY:?set the secret SESSION_KEY}"
          openssl enc -aes-256-cbc -pbkdf2 -pass env:KEY -in session.json -out session.enc
        env:
          KEY: ${{ secrets.SESSION_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: session
          path: session.enc
          retention-days: 1

  probe:
    needs: log-in
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: session
      - run: openssl enc -d -aes-256-cbc -pbkdf2 -pass env:KEY -in session.enc -out session.json
        env:
          KEY: ${{ secrets.SESSION_KEY }}
      - uses: OWNER/pelorus@main
        with:
          arguments: --urls pages.txt --shard ${{ matrix.shard }}/4 --session session.json --junit results.xml
      - if: failure()
        run: pelorus report --output report.html
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.shard }}
          path: |
            report.html
            results.xml
