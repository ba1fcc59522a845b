name: Playwright migrate
description: Run a web app's proven tests on the emulator, check and verify migrated tests, and guard a harness

inputs:
  command:
    description: exec, guard, check, verify or report
    required: true
  test-command:
    description: For exec, check and verify in a web app, the command that runs Playwright. It is split at spaces, and no shell reads it
    default: ""
  paths:
    description: One a line. Spec files, folders or globs; for report, JSON reports or folders of them
    default: "."
  base:
    description: For guard, the ref that the branch is compared with
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  shard:
    description: For check and verify, part I/N of the specs. A shard leaves annotations and the summary to report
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
    description: The path of the JSON report (not for exec or guard)
    value: ${{ steps.run.outputs.json }}
  html:
    description: The path of the HTML report (not for exec, guard or a shard)
    value: ${{ steps.run.outputs.html }}
  lock-diff:
    description: The path of a patch for `git apply`, if verify or report has changed migrate.lock (not for a shard)
    value: ${{ steps.run.outputs.lock-diff }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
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
      name: Run migrate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MIGRATE: ${{ steps.install.outputs.migrate }}
        COMMAND: ${{ inputs.command }}
        TEST_COMMAND: ${{ inputs.test-command }}
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        CHANGED: ${{ inputs.changed }}
        ARGS: ${{ inputs.args }}
      run: |
        refuse() { echo "::error::$1"; exit 2; }
        case "$COMMAND" in
          exec) words=(exec) ;;
          guard) words=(guard "--base=$BASE") ;;
          check | verify) words=("--$COMMAND" "--shard=${SHARD:-1/1}" ${CHANGED:+"--changed=$CHANGED"}) ;;
          report) words=(report) ;;
          *) refuse "The command input must be exec, guard, check, verify or report." ;;
        esac
        while IFS= read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$ARGS"
        if [ "$COMMAND" = guard ]; then exec "$MIGRATE" "${words[@]}" --format=github; fi

        # As plain words, `build && test` would run only the build, and pass.
        if [[ "${TEST_COMMAND%$'\n'}" == *[\;\&\|\<\>\$\`\'\"$'\n']* ]]; then
          refuse "No shell reads test-command. Put quotes, variables and further commands in a script."
        fi
        read -ra tests <<< "$TEST_COMMAND"
        if [ "$COMMAND" = exec ]; then
          if [ -n "$SHARD" ]; then refuse "For exec, put Playwright's own --shard in test-command."; fi
          exec "$MIGRATE" "${words[@]}" -- "${tests[@]}"
        fi

        words+=(--format=json)
        while IFS= read -r line; do if [ -n "$line" ]; then words+=("${line/#-/./-}"); fi; done <<< "$PATHS"
        if [[ "$COMMAND" != report && "${#tests[@]}" != 0 ]]; then words+=(-- "${tests[@]}"); fi
        out="$(mktemp -d "$RUNNER_TEMP/migrate-XXXXXX")"
        status=0
        "$MIGRATE" "${words[@]}" > "$out/report.json" || status=$?
        if [ ! -s "$out/report.json" ]; then exit "$status"; fi
        echo "json=$out/report.json" >> "$GITHUB_OUTPUT"

        partial=''
        if [[ -n "$SHARD" || "$ARGS" == *--partial* ]]; then partial=yes; fi
        # Each rendering ends with the run's own exit code, which is kept for the end.
        render() { "$MIGRATE" report --dry-run --root=. ${partial:+--partial} "--format=$1" "$out/report.json" || true; }
        render text
        if [ -z "$SHARD" ]; then
          # The Markdown holds what the annotations have no room for.
          GITHUB_STEP_SUMMARY='' render github
          render markdown >> "$GITHUB_STEP_SUMMARY"
          render html > "$out/report.html"
          echo "html=$out/report.html" >> "$GITHUB_OUTPUT"
          if [ -f migrate.lock ] && git rev-parse --verify --quiet HEAD > /dev/null; then
            # Through an index of our own, so that a first lock shows too.
            export GIT_INDEX_FILE="$out/index"
            git add --force migrate.lock
            git diff-index --cached --patch HEAD -- migrate.lock > "$out/migrate.lock.diff"
            if [ -s "$out/migrate.lock.diff" ]; then echo "lock-diff=$out/migrate.lock.diff" >> "$GITHUB_OUTPUT"; fi
          fi
        fi
        exit "$status"
