@NullMarked
package dev.penstock.controlplane.internal.jdbc.run;

import org.jspecify.annotations.NullMarked;
