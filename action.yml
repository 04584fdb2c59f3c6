name: calibreport
description: Build a calibration leaderboard, and tell each pull request what it changed.
branding:
  icon: target
  color: blue

inputs:
  data:
    description: The file or folder of graded results, relative to the workspace.
    default: data
  base:
    description: A file or folder of earlier results to compare with, in place of those in git.
    default: ""
  fail-on-regression:
    description: Fail if calibration error or accuracy is clearly worse, or results have gone.
    default: "false"
  tolerance:
    description: The worsening to let pass, such as 2%.
    default: ""
  max-calibration-error:
    description: Fail if any run's calibration error is above this, such as 15%.
    default: ""
  min-accuracy:
    description: Fail if any run's accuracy is below this.
    default: ""
  read-options:
    description: Reading options for every command, such as `--scale 10`.
    default: ""
  report-options:
    description: Options for the report, such as `--by category`.
    default: ""
  comment:
    description: Keep one comment up to date on the pull request.
    default: "true"
  pages:
    description: Also upload the site for actions/deploy-pages.
    default: "false"
  name:
    description: Names the artifact and the comment. Change it to use the action twice.
    default: calibreport
  token:
    description: The token that comments. It needs `pull-requests` write permission.
    default: ${{ github.token }}

outputs:
  site:
    description: The folder that holds the site.
    value: ${{ steps.report.outputs.site }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONSAFEPATH: "1"  # Or a venv.py in the checkout would be run.
      # Python needs its own libraries, which setup-python adds only if it may change the whole job.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        "$PYTHON" -m venv "$RUNNER_TEMP/calibreport-venv"
        "$RUNNER_TEMP/calibreport-venv/bin/pip" install --quiet "${GITHUB_ACTION_PATH}[parquet]"

    - id: report
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_DATA: ${{ inputs.data }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}
        INPUT_TOLERANCE: ${{ inputs.tolerance }}
        INPUT_MAX_CALIBRATION_ERROR: ${{ inputs.max-calibration-error }}
        INPUT_MIN_ACCURACY: ${{ inputs.min-accuracy }}
        INPUT_READ_OPTIONS: ${{ inputs.read-options }}
        INPUT_REPORT_OPTIONS: ${{ inputs.report-options }}
      run: '"$RUNNER_TEMP/calibreport-venv/bin/python" "$GITHUB_ACTION_PATH/action/report.py"'

    - id: comment
      if: inputs.comment == 'true' && steps.report.outputs.comment != ''
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_TOKEN: ${{ inputs.token }}
        COMMENT_FILE: ${{ steps.report.outputs.comment }}
      run: '"$RUNNER_TEMP/calibreport-venv/bin/python" "$GITHUB_ACTION_PATH/action/comment.py"'

    - if: steps.report.outputs.site != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.report.outputs.site }}

    - if: inputs.pages == 'true' && steps.report.outputs.site != ''
      uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ steps.report.outputs.site }}

    # Last, so that a failed gate still leaves its comment and its site.
    - id: verdict
      shell: bash
      env:
        STATUS: ${{ steps.report.outputs.status }}
      run: exit "$STATUS"
