/**
 * Carries rows from any source to the row engine. Start with {@code RowSource}, which fills a
 * {@code RowBatch}.
 */
@NullMarked
package dev.penstock.quality.internal.rows;

import org.jspecify.annotations.NullMarked;
