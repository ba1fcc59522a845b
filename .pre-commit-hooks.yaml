- id: migrate-guard
  name: migrate guard
  description: Refuse a commit that touches a harness file.
  entry: migrate guard --staged
  language: python
  # pre-commit leaves deleted files out of its list, so the guard asks git itself.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: migrate-check
  name: migrate --check
  description: Refuse a commit whose migrated tests are out of date, or whose migrate.lock has deleted tests. Name the spec folders in `args`.
  entry: migrate --check
  args: [.]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
