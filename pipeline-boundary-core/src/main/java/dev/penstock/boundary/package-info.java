/** Where a job meets the systems around it, starting at {@link dev.penstock.boundary.Boundary}. */
@NullMarked
package dev.penstock.boundary;

import org.jspecify.annotations.NullMarked;
