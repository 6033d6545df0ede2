/** Where a job meets the systems around it. */
@NullMarked
package dev.penstock.boundary;

import org.jspecify.annotations.NullMarked;
