/** Rules that keep text safe to store and show. Start at {@code SafeText}. */
@NullMarked
package dev.penstock.runtime.internal.text;

import org.jspecify.annotations.NullMarked;
