"""Private: fitted numbers and prediction, a file for each kind of stage. Nothing here trains.

stage.py says what a stage is, kinds.py lists those that a file holds, and predictor.py runs them.
"""
