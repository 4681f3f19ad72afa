name: fessup
description: Finds the technical debt and the unhelpful comments that a pull request adds.
branding:
  icon: message-square
  color: orange

# Settings have no defaults here, because an input overrides the settings file.
inputs:
  token:
    description: The token for fetching commits and posting.
    default: ${{ github.token }}
  path:
    description: Where the repository is checked out, if not at the top of the workspace.
  budget:
    description: The most net new debt comments that a change may bring.
  unhelpful-budget:
    description: The most net new unhelpful comments that a change may bring.
  path-budgets:
    description: Further debt budgets, each for the files of one glob.
  unhelpful-path-budgets:
    description: The same for unhelpful comments.
  debt-threshold:
    description: The score from which a comment is debt.
  unhelpful-threshold:
    description: The score from which a comment is unhelpful.
  include:
    description: Check only files that match a glob.
  exclude:
    description: Skip files that match a glob.
  tags:
    description: Further task markers that mean debt.
  ignore-kinds:
    description: Kinds of finding to leave out.
  ticket-is-free:
    description: Do not charge debt that cites a ticket.
  model:
    description: The folder of a model that `fessup train` wrote. It is read from the base branch.
  device:
    description: Where the models run. Give cuda, or auto on a runner with a GPU, to install torch and use it.
  inline:
    description: When to comment on single lines. One of always, over-budget or never.
  waiver-label:
    description: The pull request label that lets an overrun pass.
  template:
    description: The path of a Jinja template for the summary.
  name:
    description: Keeps the summaries of two jobs apart.

outputs:
  verdict:
    description: One of passed, waived, failed or error.
    value: ${{ steps.check.outputs.verdict }}
  passed:
    description: true or false.
    value: ${{ steps.check.outputs.passed }}
  new-debt:
    description: The number of new debt comments charged.
    value: ${{ steps.check.outputs.new-debt }}
  paid-off:
    description: The number of debt comments paid off.
    value: ${{ steps.check.outputs.paid-off }}
  new-unhelpful:
    description: The number of new unhelpful comments charged.
    value: ${{ steps.check.outputs.new-unhelpful }}
  removed-unhelpful:
    description: The number of unhelpful comments removed.
    value: ${{ steps.check.outputs.removed-unhelpful }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.check.outputs.json }}
  sarif:
    description: The path of the report as SARIF.
    value: ${{ steps.check.outputs.sarif }}

# Both steps run outside the checkout, and Python in isolated mode, so that no file of the change is ever imported.
runs:
  using: composite
  steps:
    - name: Install fessup
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        INPUT_DEVICE: ${{ inputs.device }}
      run: bash "$GITHUB_ACTION_PATH/bot/github/runtime/install.sh"
    - name: Check the change
      id: check
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        FESSUP_PYTHON: ${{ steps.install.outputs.python }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_UNHELPFUL_BUDGET: ${{ inputs.unhelpful-budget }}
        INPUT_PATH_BUDGETS: ${{ inputs.path-budgets }}
        INPUT_UNHELPFUL_PATH_BUDGETS: ${{ inputs.unhelpful-path-budgets }}
        INPUT_DEBT_THRESHOLD: ${{ inputs.debt-threshold }}
        INPUT_UNHELPFUL_THRESHOLD: ${{ inputs.unhelpful-threshold }}
        INPUT_INCLUDE: ${{ inputs.include }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_TAGS: ${{ inputs.tags }}
        INPUT_IGNORE_KINDS: ${{ inputs.ignore-kinds }}
        INPUT_TICKET_IS_FREE: ${{ inputs.ticket-is-free }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_INLINE: ${{ inputs.inline }}
        INPUT_WAIVER_LABEL: ${{ inputs.waiver-label }}
        INPUT_TEMPLATE: ${{ inputs.template }}
        INPUT_NAME: ${{ inputs.name }}
      run: |
        "$FESSUP_PYTHON" -I -X utf8 -c 'import sys; from fessup.bot.cli import main; sys.exit(main(["action"]))'
