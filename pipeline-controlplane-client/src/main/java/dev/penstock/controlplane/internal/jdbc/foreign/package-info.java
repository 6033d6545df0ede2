@NullMarked
package dev.penstock.controlplane.internal.jdbc.foreign;

import org.jspecify.annotations.NullMarked;
