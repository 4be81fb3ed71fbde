<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="shadow" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="256" columns="16">
 <tileoffset x="-8" y="-8" />
 <properties>
  <property name="wallslice" value="shadow" />
 </properties>
 <image source="hall_shadow.png" width="288" height="288" />
</tileset>
