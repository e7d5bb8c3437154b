<?xml version="1.0" encoding="UTF-8"?>
<project name="Queue"><gspn name="Queue">
  <nodes>
    <constant name="K" consttype="INTEGER" value="2 + 1"/>
    <place name="Café" marking="K"/>
    <place name="Busy"/>
    <transition name="enter" type="EXP" delay="0.5 * #Café" nservers="1"/>
    <transition name="leave" type="IMM" weight="#Busy" priority="2"/>
  </nodes>
  <edges>
    <arc kind="INPUT" tail="Café" head="enter"/>
    <arc kind="OUTPUT" tail="enter" head="Busy"/>
    <arc kind="INHIBITOR" tail="Busy" head="enter" mult="K"/>
    <arc kind="INPUT" tail="Busy" head="leave" mult="2"/>
    <arc kind="OUTPUT" tail="leave" head="Café" mult="2"/>
  </edges>
</gspn></project>
