package dev.penstock.boundary.internal.sink.jdbc;

import java.util.List;

/**
 * Which columns an attempt has staged for a merge.
 *
 * @param merged those that existing rows take from the staged ones
 * @param omitted those of them that the job may have left out, and that nothing names
 */
record StagedColumns(List<String> merged, List<String> omitted) {}
