# conda env create -f environment.yml && conda activate boosting-course
name: boosting-course
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pip:
      # The same pinned versions that `make` installs.
      - --constraint constraints.txt
      - --editable .[all,dev]
