name: Backlog review (Codex)

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

concurrency:
  group: backlog-codex-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  GH_REPO: ${{ github.repository }}
  NUMBER: ${{ github.event.pull_request.number }}

jobs:
  review:
    if: >-
      github.event.repository.private && !github.event.pull_request.draft
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
    outputs:
      review: ${{ steps.codex.outputs.final-message }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          install -D -m 644 .github/codex/config.toml "$RUNNER_TEMP/codex-home/config.toml"
          gh pr view "$NUMBER" --json title,headRefName,body,author,files > pull-request.json
          gh pr diff "$NUMBER" > pull-request.diff
      - id: codex
        uses: openai/codex-action@v1
        env:
          BACKLOG_MCP_TOKEN: ${{ secrets.BACKLOG_MCP_TOKEN }}
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          codex-home: ${{ runner.temp }}/codex-home
          sandbox: read-only
          prompt: |
            @TEXT@

  comment:
    needs: review
    if: needs.review.outputs.review != ''
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          REVIEW: ${{ needs.review.outputs.review }}
        run: gh pr comment "$NUMBER" --body "$REVIEW"
