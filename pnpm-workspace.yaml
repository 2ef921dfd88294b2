packages:
  - packages/*
  - apps/*

# Libraries that several packages use, so that one version is installed.
catalog:
  simple-statistics: ^8.0.0
  yaml: ^2.9.1
  zod: ^4.6.7

engineStrict: true
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
