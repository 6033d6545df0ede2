/** The names that OpenLineage gives to data. Start at {@code DatasetName}. */
@NullMarked
package dev.penstock.runtime.internal.model.dataset;

import org.jspecify.annotations.NullMarked;
