@NullMarked
package dev.penstock.testkit.internal.store.scheduling;

import org.jspecify.annotations.NullMarked;
