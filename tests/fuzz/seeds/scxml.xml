<?xml version="1.0" encoding="UTF-8"?>
<scxml xmlns="http://www.w3.org/2005/07/scxml" initial="a c">
  <datamodel><data id="list">[1, 2]</data><data id="sum" expr="0"/></datamodel>
  <script>function small(n) { return n &lt; 9; }</script>
  <parallel id="both">
    <state id="café">
      <initial><transition target="a"><log expr="1"/></transition></initial>
      <history id="h" type="deep"/>
      <state id="a">
        <onentry><send id="timer" event="late" delay="1s" namelist="sum"/></onentry>
        <onexit><cancel sendid="timer"/></onexit>
        <transition event="go.* late" cond="small(sum)" target="end">
          <foreach array="list" item="item" index="at"><assign location="sum" expr="sum + item"/></foreach>
          <if cond="sum > 3"><raise event="big"/><elseif cond="sum"/><send event="out" target="#_parent"><param name="n" expr="sum"/></send><else/></if>
        </transition>
      </state>
      <final id="end"><donedata><content>text</content></donedata></final>
    </state>
    <state id="other"><state id="c"/><transition event="*" type="internal" target="c"><send eventexpr="'e' + 1" target="#_parent"/></transition></state>
    <transition event="done.state.café error.execution" target="h"/>
  </parallel>
</scxml>
