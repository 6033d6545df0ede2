@NullMarked
package dev.penstock.controlplane.internal.jdbc.effect;

import org.jspecify.annotations.NullMarked;
