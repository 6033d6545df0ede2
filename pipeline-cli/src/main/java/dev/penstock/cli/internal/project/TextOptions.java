package dev.penstock.cli.internal.project;

import java.util.List;
import java.util.Optional;

/** The spellings of null and the encoding of an output's text files, and of a sample of them. */
record TextOptions(List<String> nulls, Optional<String> encoding) {}
