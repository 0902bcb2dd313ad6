# Signs in once, then probes pages.txt on four machines.
# Set the variables PELORUS_GIT (where pelorus is cloned from) and BASE_URL, and the three secrets below.
name: Probe
on: [push]
permissions:
  contents: read
env:
  PELORUS_BASE_URL: ${{ vars.BASE_URL }}

jobs:
  sign-in:
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$SOURCE" --root tools pelorus-cli
        env:
          SOURCE: ${{ vars.PELORUS_GIT }}
      - run: tools/bin/pelorus navigate /dashboard --session session.json --wait-up 120
        env:
          PELORUS_USERNAME: ${{ secrets.PROBE_USERNAME }}
          PELORUS_PASSWORD: ${{ secrets.PROBE_PASSWORD }}
      - name: Encrypt the session, since artifacts are not secret
        run: openssl enc -aes-256-cbc -pbkdf2 -pass env:KEY -in session.json -out tools/session.enc
        env:
          KEY: ${{ secrets.SESSION_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: tools
          path: tools
          retention-days: 1

  probe:
    needs: sign-in
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tools
          path: tools
      - run: |
          chmod +x tools/bin/pelorus
          openssl enc -d -aes-256-cbc -pbkdf2 -pass env:KEY -in tools/session.enc -out session.json
        env:
          KEY: ${{ secrets.SESSION_KEY }}
      - run: tools/bin/pelorus navigate --urls pages.txt --shard ${{ matrix.shard }}/4 --session session.json --junit results.xml
      - if: failure()
        run: tools/bin/pelorus report --output report.html
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.shard }}
          path: |
            report.html
            results.xml
