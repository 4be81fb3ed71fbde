<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="column" tilewidth="16" tileheight="32" spacing="2" margin="1" tilecount="96" columns="12">
 <tileoffset x="0" y="0" />
 <properties>
  <property name="wallslice" value="wall" />
 </properties>
 <image source="hall_column.png" width="216" height="272" />
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="6">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="15">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="16">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="17">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="18">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="19">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="20">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="21">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="22">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="23">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="24">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="25">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="26">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="27">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="28">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="29">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="30">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="31">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="32">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="33">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="34">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="35">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,0.96 -0.96,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="36">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="37">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="38">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="39">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="40">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="41">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="42">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="43">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="44">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="45">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="46">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="47" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="48" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="49" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="50" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="51" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="52" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="53" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="54" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="55" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="56" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="57" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="58" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="59" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="60" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="61" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="62" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="63" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="64" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="65" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="66" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="67" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="68" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="69" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="70" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="71" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="72" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="73" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="74" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="75" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="76" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="77" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="78" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="79" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="80" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="81" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="82" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,0.96 -0.96,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="83" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -0.96,-1.44 -1.44,-0.96 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="84" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="85" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-0.96 0.96,-1.44 -8,-1.44 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <tile id="86" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="87" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="88" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -8,-8 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="89" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 1.44,-1.44 1.44,-8 -1.44,-8 -1.44,-1.44 -8,-1.44 -8,1.44 -1.44,1.44 -1.44,8 8,8" />
   </object>
  </objectgroup>
 </tile>
 <tile id="90" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -1.44,-8 -1.44,0.96 -0.96,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="91" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="92" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-8 -8,-8 -8,1.44 -1.44,1.44 -1.44,8 1.44,8 1.44,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="93" probability="0.1111">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -8,-8 -8,1.44 0.96,1.44 1.44,0.96" />
   </object>
  </objectgroup>
 </tile>
 <wangsets>
  <wangset name="column" type="mixed" tile="-1">
   <wangcolor name="column" color="#8d8fc2" tile="-1" probability="1" />
   <wangcolor name="open" color="#d9cdb4" tile="-1" probability="1" />
   <wangtile tileid="0" wangid="2,2,2,2,1,2,2,2" />
   <wangtile tileid="1" wangid="2,2,1,2,1,2,2,2" />
   <wangtile tileid="2" wangid="2,2,1,2,1,2,1,2" />
   <wangtile tileid="3" wangid="2,2,2,2,1,2,1,2" />
   <wangtile tileid="4" wangid="1,2,1,2,1,2,1,1" />
   <wangtile tileid="5" wangid="2,2,1,1,1,2,1,2" />
   <wangtile tileid="6" wangid="2,2,1,2,1,1,1,2" />
   <wangtile tileid="7" wangid="1,1,1,2,1,2,1,2" />
   <wangtile tileid="8" wangid="2,2,1,1,1,2,2,2" />
   <wangtile tileid="9" wangid="1,2,1,1,1,1,1,2" />
   <wangtile tileid="10" wangid="2,2,1,1,1,1,1,2" />
   <wangtile tileid="11" wangid="2,2,2,2,1,1,1,2" />
   <wangtile tileid="12" wangid="1,2,2,2,1,2,2,2" />
   <wangtile tileid="13" wangid="1,2,1,2,1,2,2,2" />
   <wangtile tileid="14" wangid="1,2,1,2,1,2,1,2" />
   <wangtile tileid="15" wangid="1,2,2,2,1,2,1,2" />
   <wangtile tileid="16" wangid="1,2,1,1,1,2,2,2" />
   <wangtile tileid="17" wangid="1,1,1,1,1,1,1,2" />
   <wangtile tileid="18" wangid="1,2,1,1,1,1,1,1" />
   <wangtile tileid="19" wangid="1,2,2,2,1,1,1,2" />
   <wangtile tileid="20" wangid="1,1,1,1,1,2,2,2" />
   <wangtile tileid="21" wangid="1,1,1,2,1,1,1,2" />
   <wangtile tileid="22" wangid="1,2,1,2,1,1,1,1" />
   <wangtile tileid="23" wangid="1,2,2,2,2,2,2,2" />
   <wangtile tileid="24" wangid="1,2,1,2,2,2,2,2" />
   <wangtile tileid="25" wangid="1,2,1,2,2,2,1,2" />
   <wangtile tileid="26" wangid="1,2,2,2,2,2,1,2" />
   <wangtile tileid="27" wangid="1,1,1,2,1,2,2,2" />
   <wangtile tileid="28" wangid="1,1,1,1,1,2,1,1" />
   <wangtile tileid="29" wangid="1,1,1,2,1,1,1,1" />
   <wangtile tileid="30" wangid="1,2,2,2,1,2,1,1" />
   <wangtile tileid="31" wangid="1,1,1,1,1,2,1,2" />
   <wangtile tileid="32" wangid="1,1,1,1,1,1,1,1" />
   <wangtile tileid="33" wangid="1,2,1,1,1,2,1,1" />
   <wangtile tileid="34" wangid="1,2,2,2,1,1,1,1" />
   <wangtile tileid="35" wangid="2,2,2,2,2,2,2,2" />
   <wangtile tileid="36" wangid="2,2,1,2,2,2,2,2" />
   <wangtile tileid="37" wangid="2,2,1,2,2,2,1,2" />
   <wangtile tileid="38" wangid="2,2,2,2,2,2,1,2" />
   <wangtile tileid="39" wangid="1,2,1,2,1,1,1,2" />
   <wangtile tileid="40" wangid="1,1,1,2,2,2,1,2" />
   <wangtile tileid="41" wangid="1,2,1,2,2,2,1,1" />
   <wangtile tileid="42" wangid="1,2,1,1,1,2,1,2" />
   <wangtile tileid="43" wangid="1,1,1,2,2,2,2,2" />
   <wangtile tileid="44" wangid="1,1,1,2,2,2,1,1" />
   <wangtile tileid="45" wangid="1,1,1,2,1,2,1,1" />
   <wangtile tileid="46" wangid="1,2,2,2,2,2,1,1" />
   <wangtile tileid="47" wangid="2,2,2,2,1,2,2,2" />
   <wangtile tileid="48" wangid="2,2,1,2,1,2,2,2" />
   <wangtile tileid="49" wangid="2,2,1,2,1,2,1,2" />
   <wangtile tileid="50" wangid="2,2,2,2,1,2,1,2" />
   <wangtile tileid="51" wangid="1,2,1,2,1,2,1,1" />
   <wangtile tileid="52" wangid="2,2,1,1,1,2,1,2" />
   <wangtile tileid="53" wangid="2,2,1,2,1,1,1,2" />
   <wangtile tileid="54" wangid="1,1,1,2,1,2,1,2" />
   <wangtile tileid="55" wangid="2,2,1,1,1,2,2,2" />
   <wangtile tileid="56" wangid="1,2,1,1,1,1,1,2" />
   <wangtile tileid="57" wangid="2,2,1,1,1,1,1,2" />
   <wangtile tileid="58" wangid="2,2,2,2,1,1,1,2" />
   <wangtile tileid="59" wangid="1,2,2,2,1,2,2,2" />
   <wangtile tileid="60" wangid="1,2,1,2,1,2,2,2" />
   <wangtile tileid="61" wangid="1,2,1,2,1,2,1,2" />
   <wangtile tileid="62" wangid="1,2,2,2,1,2,1,2" />
   <wangtile tileid="63" wangid="1,2,1,1,1,2,2,2" />
   <wangtile tileid="64" wangid="1,1,1,1,1,1,1,2" />
   <wangtile tileid="65" wangid="1,2,1,1,1,1,1,1" />
   <wangtile tileid="66" wangid="1,2,2,2,1,1,1,2" />
   <wangtile tileid="67" wangid="1,1,1,1,1,2,2,2" />
   <wangtile tileid="68" wangid="1,1,1,2,1,1,1,2" />
   <wangtile tileid="69" wangid="1,2,1,2,1,1,1,1" />
   <wangtile tileid="70" wangid="1,2,2,2,2,2,2,2" />
   <wangtile tileid="71" wangid="1,2,1,2,2,2,2,2" />
   <wangtile tileid="72" wangid="1,2,1,2,2,2,1,2" />
   <wangtile tileid="73" wangid="1,2,2,2,2,2,1,2" />
   <wangtile tileid="74" wangid="1,1,1,2,1,2,2,2" />
   <wangtile tileid="75" wangid="1,1,1,1,1,2,1,1" />
   <wangtile tileid="76" wangid="1,1,1,2,1,1,1,1" />
   <wangtile tileid="77" wangid="1,2,2,2,1,2,1,1" />
   <wangtile tileid="78" wangid="1,1,1,1,1,2,1,2" />
   <wangtile tileid="79" wangid="1,1,1,1,1,1,1,1" />
   <wangtile tileid="80" wangid="1,2,1,1,1,2,1,1" />
   <wangtile tileid="81" wangid="1,2,2,2,1,1,1,1" />
   <wangtile tileid="82" wangid="2,2,2,2,2,2,2,2" />
   <wangtile tileid="83" wangid="2,2,1,2,2,2,2,2" />
   <wangtile tileid="84" wangid="2,2,1,2,2,2,1,2" />
   <wangtile tileid="85" wangid="2,2,2,2,2,2,1,2" />
   <wangtile tileid="86" wangid="1,2,1,2,1,1,1,2" />
   <wangtile tileid="87" wangid="1,1,1,2,2,2,1,2" />
   <wangtile tileid="88" wangid="1,2,1,2,2,2,1,1" />
   <wangtile tileid="89" wangid="1,2,1,1,1,2,1,2" />
   <wangtile tileid="90" wangid="1,1,1,2,2,2,2,2" />
   <wangtile tileid="91" wangid="1,1,1,2,2,2,1,1" />
   <wangtile tileid="92" wangid="1,1,1,2,1,2,1,1" />
   <wangtile tileid="93" wangid="1,2,2,2,2,2,1,1" />
  </wangset>
 </wangsets>
</tileset>
