package dev.penstock.quality;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Engine.class)
class EveryEngineTest extends EngineContract {
  @Parameter Engine engine;

  @Override
  Carrier engine() {
    return engine;
  }
}
