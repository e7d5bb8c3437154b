<?xml version="1.0" encoding="UTF-8"?>
<pnml>
  <net id="net" type="P/T net">
    <definition id="quick" name="quick" expression="2.5"/>
    <page id="top">
      <place id="p">
        <name><text>café</text></name>
        <initialMarking><value>Default,2</value></initialMarking>
        <capacity><value>4</value></capacity>
      </place>
      <place id="q" initialMarking="1"/>
      <transition id="t">
        <timed><value>true</value></timed>
        <rate><value>quick * #(p)</value></rate>
        <infiniteServer><value>true</value></infiniteServer>
      </transition>
      <transition id="u"><priority><value>2</value></priority></transition>
      <page id="inner">
        <referencePlace id="r" ref="q"/>
        <transition id="v">
          <toolspecific tool="StochasticPetriNet">
            <property key="distributionType">EXPONENTIAL</property>
            <property key="distributionParameters">0.5</property>
          </toolspecific>
        </transition>
      </page>
      <arc id="a" source="p" target="t"><inscription><text>2</text></inscription></arc>
      <arc id="b" source="t" target="r"/>
      <arc id="c" source="q" target="u"><type value="inhibitor"/></arc>
      <arc id="d" source="u" target="q"/>
      <arc id="e" source="q" target="v"><arctype><text>reset</text></arctype></arc>
      <arc id="f" source="p" target="v" type="read"/>
    </page>
  </net>
</pnml>
