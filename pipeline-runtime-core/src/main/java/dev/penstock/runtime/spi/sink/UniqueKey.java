package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.Severity;
import java.util.List;

/**
 * Columns in which a contract allows no two rows to agree.
 *
 * @param checkId that of the contract's rule
 */
public record UniqueKey(String checkId, List<String> columns, Severity severity) {}
