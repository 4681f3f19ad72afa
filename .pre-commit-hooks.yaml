- id: fessup
  name: fessup
  description: Report the debt and the unhelpful comments that the staged change adds.
  entry: fessup check --staged
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: fessup-branch
  name: fessup (whole branch)
  description: Give the verdict that the pull request will get, before the push.
  entry: fessup check --head HEAD
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
