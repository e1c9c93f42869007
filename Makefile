PYTHON ?= python3
ARGS ?=
BIN := .venv/bin
# The interpreters of `make versions`: a version, which uv finds on PATH or downloads, or a path.
export OLDEST_PYTHON ?= 3.11
export NEWEST_PYTHON ?= 3.15

.PHONY: all install test faults installed versions slurm lint benchmark reference lock

all: install
	$(BIN)/python -m snakemake --cores 8 $(ARGS)

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("riskbounds needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

test: install
	$(BIN)/python -m pytest --numprocesses 2 $(ARGS)

# The long tests. `installed` needs the package index, `versions` needs that and uv, and `slurm` needs Debian and root.
faults installed versions: install
	$(BIN)/python -m pytest -m $@ $(ARGS)

slurm: install
	tests/long/with_slurm.sh $(BIN)/python -m pytest -m slurm $(ARGS)

.venv/linters: .ci/lint.lock .venv/installed
	$(BIN)/python -m pip install --quiet --require-hashes -r .ci/lint.lock
	touch $@

lint: .venv/linters
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/python -m snakemake --lint

benchmark: install
	$(BIN)/python benchmarks/run.py $(ARGS)

# Renews what is committed of the atlas and the default run. Needs Graphviz.
reference: install
	$(BIN)/python -m snakemake --cores 8 --configfile config/atlas.yaml
	for table in verdicts hunts proofs; do cp results/$$table.parquet results/reference/atlas_$$table.parquet; done
	$(BIN)/python tests/atlas_bounds_page.py results
	$(BIN)/python tests/atlas_page.py
	cp results/figures/which_bound.png docs/atlas/
	$(BIN)/python -m snakemake --cores 8
	cp results/verdicts.parquet results/hunts.parquet results/reference/
	cp results/figures/best_learner.png docs/example.png
	dot -Tpng docs/rulegraph.dot > docs/rulegraph.png

# Needs uv. Its own lock format records download addresses; this one holds only versions and hashes.
LOCK := uv pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header
lock:
	$(LOCK) pyproject.toml --group build --group test -o requirements.lock $(ARGS)
	$(LOCK) --group lint -c requirements.lock -o .ci/lint.lock $(ARGS)
