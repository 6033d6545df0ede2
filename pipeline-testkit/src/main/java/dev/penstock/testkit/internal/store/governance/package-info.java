@NullMarked
package dev.penstock.testkit.internal.store.governance;

import org.jspecify.annotations.NullMarked;
