/** The records of runs, their attempts and their effects. Start at {@code StoredRun}. */
@NullMarked
package dev.penstock.runtime.internal.model.run;

import org.jspecify.annotations.NullMarked;
