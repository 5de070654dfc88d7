# The way in for systems without a pybullet wheel. In a checkout:
#   conda env create -f environment.yml && conda activate ubongo
name: ubongo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pybullet
  - numba
  - pip
  - pip:
      - .
