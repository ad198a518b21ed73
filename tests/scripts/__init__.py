"""Everyday scripts, written for scikit-learn. test_scripts.py changes only their imports."""
