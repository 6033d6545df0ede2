@NullMarked
package dev.penstock.controlplane.internal.jdbc.export;

import org.jspecify.annotations.NullMarked;
