@NullMarked
package dev.penstock.cli.internal.project.yaml;

import org.jspecify.annotations.NullMarked;
