@NullMarked
package dev.penstock.controlplane.internal.jdbc.increment;

import org.jspecify.annotations.NullMarked;
