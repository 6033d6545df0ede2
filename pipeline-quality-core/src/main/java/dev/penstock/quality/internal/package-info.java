/** Not API: everything in and below this package may change in any release. */
@NullMarked
package dev.penstock.quality.internal;

import org.jspecify.annotations.NullMarked;
