package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.runtime.internal.check.Surroundings;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;

/**
 * What rules compare one part of the data with.
 *
 * @param checksPartition whether rows can lie outside the span; a table's cannot, as its column
 *     says where each is
 * @param end when what the data covers ends
 * @param sensitive whether every column is to be treated as classified
 * @param run empty outside a run
 */
public record Setting(
    Optional<PartitionSpan> span,
    boolean checksPartition,
    Instant end,
    ZoneId zone,
    boolean sensitive,
    Function<String, Optional<BigDecimal>> totals,
    Optional<Surroundings> run) {}
