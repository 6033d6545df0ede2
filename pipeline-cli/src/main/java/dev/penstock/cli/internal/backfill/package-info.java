/** The commands that start and steer backfills. Start at {@code BackfillCommand}. */
@NullMarked
package dev.penstock.cli.internal.backfill;

import org.jspecify.annotations.NullMarked;
