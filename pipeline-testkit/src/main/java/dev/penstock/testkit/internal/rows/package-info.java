/** Reads what jobs wrote, as rows. */
@NullMarked
package dev.penstock.testkit.internal.rows;

import org.jspecify.annotations.NullMarked;
