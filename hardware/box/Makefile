# make          rebuild the parts, the wiring diagram and the guide's pictures (apt: graphviz)
# make parts    rebuild stl/ only
# make check    measure the parts in stl/
#
# The tools go into an environment of their own (apt: python3-venv).

PYTHON ?= python3
ROOT := ../..
VENV := $(ROOT)/.venv-box
RUN := cd $(ROOT) && .venv-box/bin/python

.PHONY: all parts wiring pictures check

all: parts wiring pictures

parts: $(VENV)/modelling
	$(RUN) -m hardware.box.export

wiring: $(VENV)/drawing
	@command -v dot >/dev/null || { echo "The wiring diagram needs Graphviz: apt install graphviz" >&2; exit 1; }
	$(VENV)/bin/wireviz --format s --output-dir .. wiring.yml

pictures: $(VENV)/drawing
	$(RUN) -m hardware.box.pictures docs/images

# The checks are named check_*.py so that the ordinary test run, which has no CAD tools, skips them.
check: $(VENV)/modelling
	$(RUN) -m pytest --quiet --noconftest -o 'python_files=check_*.py' tests/box

$(VENV)/modelling: requirements.txt $(ROOT)/pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile -r requirements.txt -e $(ROOT)
	touch $@

$(VENV)/drawing: requirements-drawing.txt $(VENV)/modelling
	$(VENV)/bin/pip install --quiet -r requirements-drawing.txt
	touch $@
