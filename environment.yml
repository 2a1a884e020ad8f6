# conda env create -f environment.yml && conda activate reasonbook && make paper
# The Python packages are the same pinned ones that make installs.
name: reasonbook
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - make
  - pip:
      - --constraint constraints.txt
      - --editable .
