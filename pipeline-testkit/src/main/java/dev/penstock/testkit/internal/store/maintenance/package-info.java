@NullMarked
package dev.penstock.testkit.internal.store.maintenance;

import org.jspecify.annotations.NullMarked;
