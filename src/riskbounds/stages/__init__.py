"""The workflow: a script for each rule. The subpackages hold the config, the plan, the files and the run itself."""
