"""A reader for each format of data file. Each gives a `TextTable` of text, or sound."""
