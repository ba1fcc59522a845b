name: Playwright migrate
description: Guard the harness, check and verify migrated tests, and report the result

inputs:
  command:
    description: guard, check, verify or report; or emulator or browsers, which run the migrated tests of a web app
    required: true
  paths:
    description: One a line. Spec files, folders or globs; for report, JSON reports or folders of them
    default: "."
  base:
    description: For guard, the ref that the branch is compared with
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  shard:
    description: Part I/N of the specs or tests. A shard of check or verify leaves annotations and the summary to report
    default: ""
  changed:
    description: For check and verify, a git ref. Only the specs that the changes since then can reach are taken
    default: ""
  args:
    description: Further arguments, one a line, such as --strict
    default: ""
  working-directory:
    description: The project root
    default: "."
  python-version:
    description: The Python that runs migrate
    default: "3.12"

outputs:
  json:
    description: The path of the JSON report (not for guard)
    value: ${{ steps.run.outputs.json }}
  html:
    description: The path of the HTML report (not for guard or a shard)
    value: ${{ steps.run.outputs.html }}

runs:
  using: composite
  steps:
    - id: tests
      name: Run the migrated tests
      if: inputs.command == 'emulator' || inputs.command == 'browsers'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
      run: |
        words=(playwright test --config=playwright.migrated.config.ts)
        if [ "$COMMAND" = emulator ]; then
          configs=(vitest.migrated.config.*ts)
          words=(vitest run "--config=${configs[0]}")
        fi
        while IFS= read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$ARGS"
        exec npx --no -- "${words[@]}" ${SHARD:+"--shard=$SHARD"}

    - id: python
      if: inputs.command != 'emulator' && inputs.command != 'browsers'
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      if: inputs.command != 'emulator' && inputs.command != 'browsers'
      name: Install migrate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/migrate-venv"
        bin="$venv/bin"
        if [ "$RUNNER_OS" = Windows ]; then bin="$venv/Scripts"; fi
        if [ ! -d "$venv" ]; then
          "$PYTHON" -m venv "$venv"
          "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        fi
        echo "migrate=$bin/migrate" >> "$GITHUB_OUTPUT"

    - id: run
      if: inputs.command != 'emulator' && inputs.command != 'browsers'
      name: Run migrate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MIGRATE: ${{ steps.install.outputs.migrate }}
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        CHANGED: ${{ inputs.changed }}
        ARGS: ${{ inputs.args }}
      run: |
        case "$COMMAND" in
          guard) words=(guard "--base=$BASE") ;;
          check | verify) words=("--$COMMAND" "--shard=${SHARD:-1/1}" ${CHANGED:+"--changed=$CHANGED"}) ;;
          report) words=(report) ;;
          *) echo "::error::The command input must be guard, check, verify, report, emulator or browsers."; exit 2 ;;
        esac
        while IFS= read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$ARGS"
        if [ "$COMMAND" = guard ]; then exec "$MIGRATE" "${words[@]}" --format=github; fi

        words+=(--format=json --)
        while IFS= read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$PATHS"
        out="$(mktemp -d "$RUNNER_TEMP/migrate-XXXXXX")"
        status=0
        "$MIGRATE" "${words[@]}" > "$out/report.json" || status=$?
        if [ ! -s "$out/report.json" ]; then exit "$status"; fi
        echo "json=$out/report.json" >> "$GITHUB_OUTPUT"

        partial=''
        if [[ -n "$SHARD" || "$ARGS" == *--partial* ]]; then partial=yes; fi
        # Each rendering ends with the run's own exit code, which is kept for the end.
        render() { "$MIGRATE" report --root=. ${partial:+--partial} "--format=$1" "$out/report.json" || true; }
        render text
        if [ -z "$SHARD" ]; then
          # The Markdown holds what the annotations have no room for.
          GITHUB_STEP_SUMMARY='' render github
          render markdown >> "$GITHUB_STEP_SUMMARY"
          render html > "$out/report.html"
          echo "html=$out/report.html" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
