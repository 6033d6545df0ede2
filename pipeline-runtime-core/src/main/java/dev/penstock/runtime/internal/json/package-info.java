/** JSON: the stored forms, and those that programs read. */
@NullMarked
package dev.penstock.runtime.internal.json;

import org.jspecify.annotations.NullMarked;
