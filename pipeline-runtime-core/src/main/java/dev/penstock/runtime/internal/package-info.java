/** Not API: everything in and below this package may change in any release. */
@NullMarked
package dev.penstock.runtime.internal;

import org.jspecify.annotations.NullMarked;
