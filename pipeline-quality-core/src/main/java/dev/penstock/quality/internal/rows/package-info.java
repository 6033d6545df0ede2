/** The port between a source of rows and the engine. */
@NullMarked
package dev.penstock.quality.internal.rows;

import org.jspecify.annotations.NullMarked;
