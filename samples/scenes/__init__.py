"""The scripts of the sample game and the test footage. Each function makes one scene."""
